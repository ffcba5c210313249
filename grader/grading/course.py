from grader.policy.course import Course as Course
from grader.policy.reading import MAX_BYTES as MAX_BYTES
from grader.policy.reading import read_course as read_course
