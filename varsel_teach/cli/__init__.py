"""The `varsel` command. It parses, calls and prints."""

import errno
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from io import TextIOWrapper

from varsel_teach.cli import course, selecting, teaching
from varsel_teach.cli.french import translate_argparse
from varsel_teach.errors import VarselError

_SYSTEM_ERRORS = {
    errno.ENOENT: "n'existe pas",
    errno.EACCES: "est protégé, ou ouvert dans un autre programme",
    errno.EROFS: "est en lecture seule",
    errno.EEXIST: "existe déjà et n'est pas un dossier",
    errno.ENOTDIR: "n'est pas dans un dossier",
    errno.EISDIR: "est un dossier",
    errno.ENOSPC: "ne tient pas sur le disque",
    errno.EDQUOT: "dépasse votre quota de disque",
    errno.EFBIG: "dépasse la taille de fichier permise",
    errno.EINVAL: "n'est pas un nom de fichier utilisable",
}


def make_parser() -> ArgumentParser:
    translate_argparse()
    parser = ArgumentParser("varsel", description="Le cours de sélection de variables.")
    commands = parser.add_subparsers(title="commandes", metavar="COMMANDE", required=True)
    for group in (course, selecting, teaching):
        group.register(commands)
    return parser


def _split_jupyter_arguments(words: list[str]) -> tuple[list[str], list[str]]:
    """Everything after `lab [FOLDER]` is Jupyter's, lest `--port 8890` be read as a folder."""
    if words[:1] != ["lab"] or {"-h", "--help"} & set(words):
        return words, []
    own = 2 if words[1:] and not words[1].startswith("-") else 1
    return words[:own], [word for word in words[own:] if word != "--"]


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # a redirected Windows console lacks λ and ✓
        sys.stdout.reconfigure(errors="replace")
    words, jupyter = _split_jupyter_arguments(list(sys.argv[1:] if argv is None else argv))
    arguments = make_parser().parse_args(words or ["--help"])
    arguments.jupyter = jupyter
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # `| head` has read enough; Python would flush again on its way out
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except VarselError as error:
        message = str(error)
    except OSError as error:
        cause = _SYSTEM_ERRORS.get(error.errno or 0, f"est inaccessible ({error.strerror})")
        message = f"« {error.filename} » {cause}." if error.filename else f"un fichier {cause}."
    except KeyboardInterrupt:
        message = "commande interrompue."
    else:
        return 0
    print(f"Erreur : {message}", file=sys.stderr)
    return 1
