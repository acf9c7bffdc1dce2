"""What each feature adds to the log-odds that a cited note is a cause. docs/evals.md says how they were fitted."""

WEIGHTS = {
    # Where the citation stands
    "lead": 0.1,
    "summary": 1.4,
    "motivation": 1.2,
    "specification": 2.1,
    "design": -0.9,
    "body": -0.7,
    "other": -0.5,
    "aside": -1.6,
    "listing": -2.1,
    # How its sentence is worded
    "subject": 0.8,
    "history": 0.6,
    "building": 0.2,
    "bracketed": -0.4,
    "hedge": -0.5,
    "one_of_many": -0.7,
    "example": -0.8,
    # The two notes
    "any": -1.1,
    "shared_title_word": 0.8,
    "later": -0.6,
    "log_of_notes_cited": -0.5,
}

LEAST_LIKELY = 0.3
MOST_LIKELY = 0.85
STATED = 0.9
