"""The banner on the Errors page. An export is no message, so it is explained on its own page."""

from operator_app.connectors.commerceml.exports import ExportState
from operator_app.ui.shell import Shell
from operator_app.ui.text import plural, tr
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import Banner, button


class FailedExports(Banner):
    def __init__(self, shell: Shell, _: str) -> None:
        super().__init__()
        self._pulse = shell.pulse
        self.buttons.addWidget(button(tr("Show exports"), lambda: shell.go("exports")))
        shell.pulse.beat.connect(self._update)
        shell.pulse.read()

    def _update(self) -> None:
        status = self._pulse.status
        if count := status.own_queues["exports"][ExportState.FAILED] if status else 0:
            title = plural("{n} catalogue export failed", "{n} catalogue exports failed", count)
            self.say(title, "", "alert-circle", Tone.BAD)
        else:
            self.hide()
