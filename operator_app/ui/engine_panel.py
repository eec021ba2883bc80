"""Start and Stop, at the foot of the sidebar."""

from operator_app.operations.engine import Phase
from operator_app.ui.pulse import Pulse
from operator_app.ui.text import later, tr, translate
from operator_app.ui.theme import Tone
from operator_app.ui.widgets import Card, ElidedLabel, Glyph, Label, button, row

_PHASES = {
    Phase.STOPPED: (later("Exchange stopped"), Tone.MUTED),
    Phase.STARTING: (later("Starting…"), Tone.ACCENT),
    Phase.RUNNING: (later("Exchange running"), Tone.GOOD),
    Phase.STOPPING: (later("Stopping…"), Tone.WARNING),
}


class EnginePanel(Card):
    def __init__(self, pulse: Pulse) -> None:
        super().__init__()
        self._pulse = pulse
        self._light = Glyph("circle", size=11)
        self._phase = ElidedLabel(role="strong")
        self._elsewhere = Label(tr("Started outside this window"), "small", Tone.MUTED, wrap=True)
        self._start = button(tr("Start"), pulse.start, "play", "primary")
        self._stop = button(tr("Stop"), pulse.stop, "stop")
        self._force = button(tr("Force stop"), pulse.force, "flash", "danger")
        state = row(self._light, self._phase)
        state.setStretch(1, 1)
        self.body.addLayout(state)
        for widget in (self._elsewhere, self._start, self._stop, self._force):
            self.body.addWidget(widget)
        self.body.setContentsMargins(10, 10, 10, 10)
        self.body.setSpacing(8)
        pulse.beat.connect(self._update)
        self._update()

    def _update(self) -> None:
        engine = self._pulse.engine
        text, tone = _PHASES[engine.phase]
        self._light.put("circle", Tone.BAD if engine.problem else tone)
        self._phase.setText(translate(text))
        self._elsewhere.setVisible(engine.phase is Phase.RUNNING and not engine.ours)
        self._start.setVisible(engine.phase is Phase.STOPPED)
        self._stop.setVisible(engine.phase is not Phase.STOPPED and not engine.may_force)
        self._stop.setEnabled(engine.phase is not Phase.STOPPING)
        self._force.setVisible(engine.may_force)
