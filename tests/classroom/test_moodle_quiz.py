from html import unescape
from xml.etree import ElementTree

from varsel_teach.cli import main
from varsel_teach.exercises.bank import lesson_numbers, load_bank


def test_every_question_is_exported_with_one_right_answer(tmp_path):
    assert main(["quiz", "-o", str(tmp_path / "quiz.xml")]) == 0
    exported = ElementTree.parse(tmp_path / "quiz.xml").findall("question[@type='multichoice']")
    questions = [
        question for lesson in lesson_numbers() for question in load_bank(lesson).questions
    ]
    for element, question in zip(exported, questions, strict=True):
        assert "<" not in element.findtext("questiontext/text")
        (right,) = element.findall("answer[@fraction='100']")
        assert unescape(right.findtext("text")) == question.right
        assert len(element.findall("answer[@fraction='0']/feedback")) == len(question.wrong)
