"""`exercise`: check an answer, ask for a hint, read the solution."""

from functools import cache

from varsel_teach.display.document import Document, Paragraph
from varsel_teach.errors import VarselError, require_choice, require_integer
from varsel_teach.exercises import journal
from varsel_teach.exercises.answer import Judgement
from varsel_teach.exercises.bank import Problem, load_bank
from varsel_teach.exercises.record import Verdict, bundle, read_safely, show
from varsel_teach.exercises.saved import make_record

_OPENINGS = {
    "untried": "○ Exercice {} : à faire.",
    "wrong": "✗ Exercice {} : pas encore.",
    "right": "✓ Exercice {} : c'est juste !",
}


class Exercise:
    """Un exercice du cours."""

    def __init__(self, name: str, problem: Problem) -> None:
        self.name, self.problem = name, problem
        self._hints_given = 0

    def __repr__(self) -> str:
        return f"Exercice {self.name} : .check(réponse), .hint(), .solution()"

    def check(self, value: object = ...) -> Verdict:
        """Vérifie une réponse, et l'inscrit dans votre journal."""
        answer = self.problem.make_answer()
        reading = read_safely(answer, value)
        if reading.status is None:
            judgement = answer.judge(reading.data)
        else:
            judgement = Judgement(reading.status, reading.message)
        parts = [_OPENINGS[judgement.status].format(self.name), judgement.message]
        if judgement.status == "wrong":
            parts.append(f'Pour un indice : vt.exercise("{self.name}").hint()')
        record = make_record(exercise=self.name, status=judgement.status, answer=reading.data)
        if not journal.log(record):
            parts.append(journal.UNSAVED)
        return Verdict(judgement.status, " ".join(filter(None, parts)), record).announce()

    def hint(self, number: int | None = None) -> None:
        """Affiche l'indice suivant, ou celui dont on donne le numéro."""
        hints = self.problem.hints
        if number is None:
            number = min(self._hints_given + 1, len(hints))
        elif require_integer("Le numéro de l'indice", number) > len(hints):
            raise VarselError(f"Le dernier indice de cet exercice porte le numéro {len(hints)}.")
        self._hints_given = number
        text = f"Indice {number} sur {len(hints)}. {hints[number - 1]}"
        sequel = "Exécutez à nouveau .hint() pour le suivant."
        if number == len(hints):
            sequel = f'Pour la solution commentée : vt.exercise("{self.name}").solution()'
        show(bundle(Document(Paragraph(text, "box"), Paragraph(sequel, "note"))))

    def solution(self) -> None:
        """Affiche la solution commentée."""
        from varsel_teach.exercises.sources import worked_solution

        text = f"**Solution de l'exercice {self.name}**\n\n{worked_solution(self.name)}"
        show({"text/plain": text, "text/markdown": text})


@cache  # one object per exercise, which remembers the hints already given
def _exercise(name: str) -> Exercise:
    problems = load_bank(name.partition(".")[0]).problems
    return Exercise(name, problems[require_choice("Le numéro d'exercice", name, problems)])


def exercise(name: str) -> Exercise:
    """L'exercice de ce numéro : `exercise("6.2").check(réponse)`, `.hint()`, `.solution()`."""
    found = _exercise(str(name))
    if isinstance(name, float) and f"{name}0" in load_bank(str(int(name))).problems:
        raise VarselError(
            f'Écrivez le numéro entre guillemets, "{name}" ou "{name}0" : pour Python, ces deux '
            "nombres sont égaux."
        )
    return found
