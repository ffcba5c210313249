"""The block in a course's nbgrader_config.py that hands one assignment over to the kit.

Any setting can be overridden by a file that nbgrader loads later, so the block sets no list of
steps. It wraps the method that runs the steps, which sees them after all files have been merged.

Courses keep the block that they were given, and the first one that a process loads does the
wrapping for all. So what blocks share, and their calls of the kit, must stay as they are.
"""

import re

_FIRST_ASSIGNMENT = "reinas"  # The first release's block served it, and does not name it.

# It imports nothing of the kit while it loads: nbgrader would drop the file and carry on.
# The export is handled here in full, as it must be right even where the kit cannot be imported.
_CODE = """\
def _grade_in_the_sandbox(assignment, **settings):
    import tempfile
    from pathlib import Path

    from nbgrader.api import Gradebook, MissingEntry
    from nbgrader.apps.exportapp import ExportApp
    from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment
    from nbgrader.plugins import CsvExportPlugin

    def settings_of(name, app):
        course = getattr(app, "coursedir", None) or getattr(app.parent, "coursedir", None)
        root = Path(course.root if course else ".").resolve()
        ours = BaseConverter.queens_assignments.get((root, name))
        return ours or app.config.get("QueensAssignments", {}).get("for " + name)

    stock_convert, stock_export = BaseConverter.convert_single_notebook, CsvExportPlugin.export

    def convert_single_notebook(self, path):
        if not isinstance(self, (Autograde, GenerateAssignment)):
            return stock_convert(self, path)
        name = self.init_single_notebook_resources(path)["nbgrader"]["assignment"]
        if not settings_of(name, self):
            return stock_convert(self, path)
        try:
            from grader.platforms.nbgrader_guard import convert
        except ImportError as error:
            raise RuntimeError(name + " needs queens-kit, which cannot be imported.") from error
        return convert(self, path, stock_convert, **settings_of(name, self))

    def through_the_kit(stock):
        def method(self, *arguments):
            try:
                from grader.platforms import nbgrader_submissions
            except ImportError:  # Converting the notebook will say so.
                return stock(self, *arguments)
            ours = getattr(nbgrader_submissions, stock.__name__)
            return ours(self, stock, lambda name: settings_of(name, self), *arguments)

        return method

    def has_score(book, name, student):
        try:
            grades = [g for nb in book.find_submission(name, student).notebooks for g in nb.grades]
        except MissingEntry:
            return False
        return all(g.auto_score is not None or g.manual_score is not None for g in grades)

    def export(self, book):
        # nbgrader writes 0 for a student who has no score. For our assignments, leave it empty.
        target = self.to
        with tempfile.TemporaryDirectory() as scratch:
            self.to = draft = str(Path(scratch, "draft.csv"))
            try:
                stock_export(self, book)
            finally:
                self.to = target
            header, *rows = [line.split(",") for line in Path(draft).read_text().splitlines()]
        for row in rows:
            name, student = row[0], row[3]
            if settings_of(name, self) and not has_score(book, name, student):
                row[-4:-1] = "", "", ""
                self.log.warning("%s has no score in %s, so it is left empty.", student, name)
        text = "".join(",".join(row) + "\\n" for row in [header, *rows])
        Path(target or "grades.csv").write_text(text)
        self.log.info("The grades are in %s", target or "grades.csv")

    stock_init_plugin = ExportApp.init_plugin

    def init_plugin(self):
        # Another plugin would read a total of 0, and there is no telling what it writes.
        stock_init_plugin(self)
        plugin = self.plugin_inst
        if type(plugin).export is CsvExportPlugin.export:
            return
        names, students = ([str(x) for x in asked] for asked in (plugin.assignment, plugin.student))
        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as book:
            unscored = [
                work.student.id + " in " + ours.name
                for ours in book.assignments
                if settings_of(ours.name, self) and ours.name in (names or [ours.name])
                for work in ours.submissions
                if work.student.id in (students or [work.student.id])
                and not has_score(book, ours.name, work.student.id)
            ]
        if unscored:
            self.fail(
                "Nothing was exported: %s would give 0 for work that has no score (%s). Autograde "
                "it again, score it by hand, or use nbgrader's own exporter.",
                type(plugin).__name__,
                ", ".join(sorted(unscored)),
            )

    if not hasattr(ExportApp, "queens_init_plugin"):
        ExportApp.queens_init_plugin = ExportApp.init_plugin = init_plugin
    if not hasattr(BaseConverter, "queens_assignments"):
        BaseConverter.queens_assignments = {}
        BaseConverter.convert_single_notebook = convert_single_notebook
    if not hasattr(BaseConverter, "queens_export"):
        BaseConverter.queens_export = CsvExportPlugin.export = export
        Autograde.init_notebooks = through_the_kit(Autograde.init_notebooks)
        Autograde.init_assignment = through_the_kit(Autograde.init_assignment)
    # For the course in this folder, and for any other that this file is loaded for.
    BaseConverter.queens_assignments[Path(__file__).parent.resolve(), assignment] = settings
    get_config().QueensAssignments["for " + assignment] = settings
"""
_BEGIN, _END = "# Begin: written by `queens nbgrader`", "# End: written by `queens nbgrader`"


def with_block(config: bytes, assignment: str, course: str, exercise: str | None = None) -> bytes:
    """The assignment's block takes the place of its earlier one, or else goes at the end."""
    label = f" for `{assignment}`."
    folder = f", exercise=(__file__, {exercise!r})" * bool(exercise)
    call = f"_grade_in_the_sandbox({assignment!r}, course={course!r}{folder})"
    block = f"{_BEGIN}{label}\n{_CODE}\n\n{call}\n{_END}{label}".encode()

    labels = [label, "."] if assignment == _FIRST_ASSIGNMENT else [label]
    before, *after = re.split("|".join(map(_block_pattern, labels)).encode(), config)
    if not after:
        return config.rstrip() + b"\n\n\n" + block + b"\n"
    return before + block + b"".join(after)


def _block_pattern(label: str) -> str:
    """It never spans another beginning: if an end was deleted, the teacher's lines follow."""
    begin, end = re.escape(_BEGIN), re.escape(_END)
    return f"{begin}{re.escape(label)}(?s:(?!{begin}).)*?{end}{re.escape(label)}"
