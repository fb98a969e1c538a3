"""The quizzes as Moodle XML: one category per lesson, one single-answer question each."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from varsel_teach.exercises.bank import load_bank
from varsel_teach.exercises.sources import lesson_title


def _html(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes, format="html")
    SubElement(element, "text").text = escape(text, quote=False)
    return element


def moodle_xml(sources: Sequence[Path]) -> bytes:
    quiz = Element("quiz")
    for source in sources:
        lesson = int(source.name[:2])
        category = SubElement(SubElement(quiz, "question", type="category"), "category")
        name = lesson_title(source).replace("/", "//")  # a single slash starts a subcategory
        SubElement(category, "text").text = f"$course$/Sélection de variables/{name}"
        for number, question in enumerate(load_bank(lesson).questions, 1):
            element = SubElement(quiz, "question", type="multichoice")
            SubElement(
                SubElement(element, "name"), "text"
            ).text = f"Leçon {lesson:02}, question {number}"
            _html(element, "questiontext", question.prompt)
            for tag, value in (
                ("single", "true"),
                ("shuffleanswers", "1"),
                ("answernumbering", "abc"),
            ):
                SubElement(element, tag).text = value
            for choice in question.choices:
                answer = _html(
                    element, "answer", choice, fraction=str(100 * (choice == question.right))
                )
                _html(answer, "feedback", question.feedback(choice))
    ElementTree.indent(quiz)
    return ElementTree.tostring(quiz, encoding="utf-8", xml_declaration=True)
