c = get_config()


# Begin: written by `queens nbgrader` for `reinas`.
def _grade_in_the_sandbox(assignment, **settings):
    from pathlib import Path

    from nbgrader.converters import Autograde, BaseConverter, GenerateAssignment

    stock = BaseConverter.convert_single_notebook

    def convert_single_notebook(self, path):
        if not isinstance(self, (Autograde, GenerateAssignment)):
            return stock(self, path)
        name = self.init_single_notebook_resources(path)["nbgrader"]["assignment"]
        ours = self.queens_assignments.get((Path(self.coursedir.root).resolve(), name))
        ours = ours or self.config.get("QueensAssignments", {}).get("for " + name)
        if not ours:
            return stock(self, path)
        try:
            from grader.platforms.nbgrader_guard import convert
        except ImportError as error:
            raise RuntimeError(name + " needs queens-kit, which cannot be imported.") from error
        return convert(self, path, stock, **ours)

    if not hasattr(BaseConverter, "queens_assignments"):
        BaseConverter.queens_assignments = {}
        BaseConverter.convert_single_notebook = convert_single_notebook
    # For the course in this folder, and for any other that this file is loaded for.
    BaseConverter.queens_assignments[Path(__file__).parent.resolve(), assignment] = settings
    get_config().QueensAssignments["for " + assignment] = settings


_grade_in_the_sandbox('reinas', course='{"language":"pt","scale":10.0,"round_to":0.1,"rounding":"nearest","feedback":"full","points":{"disponibles":20.0,"resolver":30.0,"pintaTablero":10.0,"primeraSolucion":10.0,"hayConflicto":10.0,"resolverPila":20.0},"students":{},"groups":{},"late":null,"note":""}')
# End: written by `queens nbgrader` for `reinas`.
