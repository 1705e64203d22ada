"""A lesson's slides, served by Voilà on loopback."""

import tempfile
import webbrowser
from pathlib import Path

import nbformat
from tornado.ioloop import IOLoop
from traitlets.config import Config
from voila.app import Voila

from autograder.catalog import PACKAGE, find_lesson, shipped_lessons
from autograder.course import CONFIG_FILE, Course
from autograder.slides import lecture_notebook
from rlcourse.lab.connection import PromptConnection

EXTENSIONS = ["anywidget", "@jupyter-widgets/jupyterlab-manager", "@voila-dashboards/widgets-manager8"]


def lesson_source(name: str, folder: Path) -> Path:
    """The course's own lesson if `folder` is in a course, and otherwise the packaged one."""
    if any((each / CONFIG_FILE).is_file() for each in (folder, *folder.parents)):
        course = Course(folder)
        return course.notebook("source", *course.lessons([name]))
    lessons = {path.stem: path for path in shipped_lessons()}
    return lessons[find_lesson(name, lessons)]


def serve_lecture(source: Path, theme: str, port: int | None, browser: bool) -> None:
    """Voilà sees only a temporary folder that holds the slides, so it cannot serve the lesson itself."""

    class Lecture(Voila):
        def launch_browser(self) -> None:
            print(f"The lecture is at {self.connection_url}\nStop it with Ctrl-C.", flush=True)
            if browser:
                IOLoop.current().run_in_executor(None, webbrowser.open, self.connection_url)

    slides = lecture_notebook(source)
    config = Config()
    config.Voila.update(ip="127.0.0.1", config_file_paths=[], log_level="ERROR")
    config.Voila.kernel_websocket_connection_class = PromptConnection
    config.MappingKernelManager.transport_encryption = "auto"
    config.Voila.tornado_settings = {"allow_remote_access": False, "ws_ping_interval": 0}
    if port is not None:
        config.Voila.update(port=port, port_retries=0)
    config.VoilaConfiguration.update(theme=theme, allow_template_override="NO", extension_allowlist=EXTENSIONS)
    config.VoilaExecutor.allow_errors = True  # one broken figure must not end the lecture
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(slides, path := Path(folder) / source.name)
        server = Lecture(config=config)
        server.initialize([str(path)])
        server.template_paths.insert(0, str(PACKAGE / "templates" / "lecture"))
        server.start()
