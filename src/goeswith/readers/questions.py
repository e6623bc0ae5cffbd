"""Reading a file of multiple-choice questions."""

from pathlib import Path

from goeswith.catalog.items import ItemTable
from goeswith.catalog.problems import Problem
from goeswith.catalog.questions import Questions
from goeswith.errors import InputError, NotFoundError
from goeswith.readers.output import without_guard
from goeswith.readers.tables import Table, read_table

HEADERS = {"query", "answer", "negative_1", "label", "items"}


def read_questions(source: Table | Path, catalog: ItemTable) -> Questions:
    table = source if isinstance(source, Table) else read_table(source, HEADERS)
    table.require("query", "answer")
    negatives = [name for name in table.headers if name.startswith("neg")]
    questions = Questions()
    for number, row in table.rows:
        try:
            query = catalog.rows_in(without_guard(row["query"]))
            cells = [row["answer"], *filter(None, (row[name] for name in negatives))]
            choices = [catalog.row(without_guard(cell)) for cell in cells]
            if len(choices) < 2:
                raise NotFoundError("it has no negative_1")
        except NotFoundError as error:
            problem = Problem(table.file, number, "", f"the question is left out: {error}")
            questions.problems.append(problem)
        else:
            questions.queries.append(query)
            questions.choices.append(choices)
    if not questions:
        raise InputError(str(next(iter(questions.problems), f"{table.file}: it has no questions")))
    return questions
