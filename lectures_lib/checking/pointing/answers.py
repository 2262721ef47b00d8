"""Point into the answer to a question. `check` and the grader both come here, so they agree."""

from collections.abc import Mapping, Sequence
from typing import Any

from lectures_lib.checking.judging import Verdict
from lectures_lib.checking.pointing.locating import locate
from lectures_lib.checking.pointing.pointer import Pointer
from lectures_lib.checking.pointing.search import WORK
from lectures_lib.checking.pointing.trials import probe_trials
from lectures_lib.checking.questions import Question
from lectures_lib.checking.sheets import Case

#: Verdicts that are not about a slip in code that ran.
_POINTLESS = {
    *("right", "missing", "not_attempted", "not_graded", "borrowed", "memorised", "unreadable"),
    *("crash", "memory", "disk", "threads", "too_large", "rubbish"),
}


def work_for(question: Question, verdict: Verdict) -> int:
    """Return the work to spend on a search, which is less where the mistake has a hint already."""
    if not (question.pointing and question.visible) or verdict.kind in _POINTLESS:
        return 0
    if verdict.kind == "timeout":  # the student has waited already
        return WORK // 8
    return WORK // 4 if verdict.mistake else WORK


def point(
    question: Question,
    namespace: Mapping[str, Any],
    cases: Mapping[int, Sequence[Sequence[Case]]],
    work: int,
    *,
    hinted: bool = False,
) -> list[Pointer]:
    """Search the answer in `namespace`, against the visible `cases[seed][group]`."""
    return locate([question.name], namespace, probe_trials(question, cases), work, hinted=hinted)
