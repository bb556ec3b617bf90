from historylab.studies.drafting import MOST_FACTS
from historylab.studies.results import FEWEST
from historylab.studies.scorecards import MOST_FAILURES
from historylab.studies.study import AMPLE
from historylab.studies.sweep import SHORT

__all__ = ["AMPLE", "FEWEST", "MOST_FACTS", "MOST_FAILURES", "SHORT"]
