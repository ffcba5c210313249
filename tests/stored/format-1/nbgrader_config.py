c = get_config()


# Begin: written by `queens nbgrader`. Keep it last in this file.
def _grade_in_the_sandbox(c):
    from nbgrader.converters import Autograde
    from nbgrader.preprocessors import Execute
    from traitlets.utils.importstring import import_item

    def runs_code(step):
        step = import_item(step) if isinstance(step, str) else step
        return issubclass(step if isinstance(step, type) else type(step), Execute)

    steps = c.Autograde.autograde_preprocessors
    if not isinstance(steps, list):
        steps = steps.get_value(Autograde.autograde_preprocessors.default())
    first = next((index for index, step in enumerate(steps) if runs_code(step)), 0)
    c.SandboxedExecute.otherwise = [step for step in steps if runs_code(step)]
    c.SandboxedExecute.course = '{"language":"pt","scale":10.0,"round_to":0.1,"rounding":"nearest","feedback":"full","points":{"disponibles":20,"resolver":30,"pintaTablero":10,"primeraSolucion":10,"hayConflicto":10,"resolverPila":20.0},"students":{}}'
    steps = [step for step in steps if not runs_code(step)]
    steps.insert(first, "grader.platforms.nbgrader_step.SandboxedExecute")
    c.Autograde.autograde_preprocessors = steps


_grade_in_the_sandbox(get_config())
# End: written by `queens nbgrader`.
