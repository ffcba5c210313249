"""The limits on what is read. docs/architecture.md has the same table, and a test compares them."""

from grader.judge import modules

MB = 1_000_000

CODE_CHARACTERS = modules.MAX_CHARACTERS
FILE_BYTES = 50 * MB
ONLINE_TEXT_BYTES = 1 * MB
NOTEBOOK_ITEMS = 1_000_000  # Commas and opening brackets, which bound what its JSON grows into.
STUDENT_BYTES = 200 * MB  # All that is read or unpacked for one student.
STUDENT_FILES = 50_000  # Entries in all of one student's archives.
OPENED_FILES = 200  # Files of one student that are searched for code.
PROGRAMS = 8  # Files of one student that are graded.
EARLIER_ATTEMPTS = 50  # Those of one student that are read, the newest first.
METADATA_NESTING = 100  # In Gradescope's submission_metadata.yml.
NESTED_ARCHIVES = 3
CLASS_FILES = 500_000
CLASS_TAR_BYTES = 2_000 * MB  # A zip is read one student at a time, and needs no such limit.
ROSTER_BYTES = 20 * MB
ROSTER_ROWS = 100_000
