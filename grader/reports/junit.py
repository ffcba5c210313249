"""junit.xml, as GitLab and Jenkins read it."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.feedback import Graded
from grader.i18n import Translator
from grader.judge.failures import Verdict
from grader.reports.account import account_of
from grader.reports.plain_text import feedback_text, task_text
from grader.results import Status
from grader.text import printable


def junit_xml(graded: Graded, suite_name: str, say: Translator) -> bytes:
    report = graded.report
    suite = Element("testsuite", name=suite_name)

    def add(classname: str, name: str, kind: str | None, message: str, text: str) -> None:
        case = SubElement(suite, "testcase", classname=classname, name=name, time="0")
        if report.file:
            case.set("file", printable(report.file))
        if kind:  # GitLab shows the element's text, and Jenkins its message.
            SubElement(case, kind, message=printable(message, 1000)).text = printable(text, 20_000)

    if not report.checks:  # The course may withhold them, and then each task is one test.
        for task in account_of(report).tasks:
            score = f"{say.number(task.score)} / {say.number(task.most)}"
            is_short = report.points()[task.name] < report.tasks[task.name].max_score
            add(
                f"{suite_name}.{task.name}",
                task.name,
                "failure" if is_short else None,
                score,
                score,
            )
    if not report.tasks:
        kind = {Status.GRADED: None, Status.GRADER_FAULT: "error"}.get(report.status, "failure")
        text = feedback_text(graded, say)  # A fault's own words could quote a check.
        add(suite_name, "submission", kind, text if kind == "error" else report.reason or "", text)
    explained = set()
    for check in report.checks:
        kind = {Verdict.PASSED: None, Verdict.BLOCKED: "skipped"}.get(check.verdict, "failure")
        text = check.message.replace("`", "")
        if kind == "failure" and check.task not in explained:
            explained.add(check.task)
            text = task_text(graded, check.task, say) or text
        add(f"{suite_name}.{check.task}", check.id, kind, check.message, text)

    root = Element("testsuites")
    root.append(suite)
    for element in (root, suite):
        element.set("tests", str(len(suite)))
        for total, kind in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            element.set(total, str(len(suite.findall(f"*/{kind}"))))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))
