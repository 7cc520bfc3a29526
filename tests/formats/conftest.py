import shutil

import pytest


@pytest.fixture
def recalculated(calc, tmp_path, folder):
    """Opens a file from the test module's `folder`."""
    books = []

    def open_copy(name):
        books.append(calc.open(shutil.copy(folder / name, tmp_path)))
        books[-1].recalculate()
        return books[-1]

    yield open_copy
    for book in books:
        book.close()
