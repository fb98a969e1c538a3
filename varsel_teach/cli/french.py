"""argparse's own sentences, in French. The standard library ships no translation."""

import argparse

_TRANSLATIONS = {
    "usage: ": "usage : ",
    "positional arguments": "arguments",
    "show this help message and exit": "affiche cette aide",
    "show program's version number and exit": "affiche la version",
    "%(prog)s: error: %(message)s\n": "%(prog)s : erreur : %(message)s\n",
    "argument %(argument_name)s: %(message)s": "argument %(argument_name)s : %(message)s",
    "the following arguments are required: %s": "il manque : %s",
    "one of the arguments %s is required": "il faut l'un de ces arguments : %s",
    "unrecognized arguments: %s": "arguments inconnus : %s",
    "not allowed with argument %s": "incompatible avec %s",
    "expected one argument": "il manque une valeur",
    "expected at least one argument": "il faut au moins une valeur",
    "ambiguous option: %(option)s could match %(matches)s": "%(option)s est ambigu : %(matches)s",
    "invalid %(type)s value: %(value)r": "valeur incorrecte : %(value)r",
    "invalid choice: %(value)r (choose from %(choices)s)": "%(value)r n'est pas parmi %(choices)s",
}


def translate_argparse() -> None:
    vars(argparse)["_"] = lambda message: _TRANSLATIONS.get(message, message)
