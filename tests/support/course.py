"""A small course of known shape, for tests that must not depend on the lessons that ship."""

import pytest

from bot import config

LESSONS = ("one", "two", "three")
_LESSON = """+++
title = "Lesson {name}"
summary = "Lines."
order = {order}
+++

## Flowers

```run fit
!train flowers
say: It gets {{{{fit.correct}}}} right.
```

{questions}
> Lines separate flowers.
"""
_QUESTION = """```choice q{n}
Is {name} {n} a line?
- [x] Yes
  It is.
- [ ] Curves only
  It is not.
topic: {name}-topic
```
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home whose whole course is `LESSONS`, with three questions each."""
    monkeypatch.setattr(config, "SHIPPED_LESSONS", tmp_path / "shipped")
    (lessons := tmp_path / "home" / "lessons").mkdir(parents=True)
    for order, name in enumerate(LESSONS, 1):
        questions = "\n".join(_QUESTION.format(name=name, n=n) for n in range(3))
        text = _LESSON.format(name=name, order=order, questions=questions)
        (lessons / f"{name}.md").write_text(text, "utf-8")
    return lessons.parent
