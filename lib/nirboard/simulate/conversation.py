"""Plays one session out: its tasks, any detours, and an ending that is already decided."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import cycle
from random import Random

from nirboard.simulate.endings import Beat, beats
from nirboard.simulate.phrases import (
    Blanks,
    Phrasebook,
    ScriptedCall,
    ScriptedStep,
    ScriptedTask,
    toolbox,
)
from nirboard.simulate.transcript import SimulatedLog
from nirboard.simulate.world import SimulatedModel, World, draw


@dataclass
class Conversation:
    """Only the ending logs a verdict, so nothing before it can change whether it is a success."""

    world: World
    model: SimulatedModel
    scenario: str
    phrases: Phrasebook
    blanks: Blanks
    transcript: SimulatedLog
    rng: Random

    def play(self, *, success: bool) -> None:
        """Play a person's session: one task after another, and then the ending."""
        habits, scenario = self.world.habits, self.world.scenarios[self.scenario]
        tasks = self.phrases.topics[self.scenario].tasks
        for task in cycle(self.rng.sample(tasks, len(tasks))):
            self._do_task(task, propose=self._happens(scenario.proposals))
            while self._happens(self.world.chance_of_correction(self.model, good=success)):
                self._be_corrected()
            while self._happens(habits.follow_ups):
                self._say("follow_up")
                self._answer("explanation")
            if self._happens(1 / habits.tasks):
                break
            if self._happens(scenario.adoptions):
                self._say("adoption")
                self._hand_over()
            self.blanks.clear()
        for beat in beats(draw(scenario.endings(good=success, rated=habits.rated), self.rng)):
            self._end_with(beat)

    def run_script(self) -> None:
        """Play a session that a script opens from its template, and that nobody answers."""
        script = toolbox().script
        self.transcript.user(self._pick(script.asks), ["script"])
        self._work(script.steps)
        self._reply(self._pick(script.replies))

    def _do_task(self, task: ScriptedTask, *, propose: bool) -> None:
        segue = f"{self._line('segue')} " if self.transcript.entries else ""
        ask = segue + self._pick(task.asks)
        if self._happens(self.world.habits.leaks):
            ask += "\n\n" + self._line("leak")
        self.transcript.user(ask, ["request"])
        if propose:
            self._answer("proposal")
            self._say("go_ahead")
        if task.steps and self._happens(self.world.habits.leaks):
            self._work([f"{self.scenario}_leak"])
        self._work(task.steps)
        self._reply(self._pick(task.replies))

    def _hand_over(self) -> None:
        self.blanks["sha"] = f"{self.rng.getrandbits(28):07x}"
        self._work(self.phrases.topics[self.scenario].hand_over)
        self._answer("hand_over")

    def _be_corrected(self) -> None:
        self._say("correction")
        self._work(self.phrases.topics[self.scenario].rework)
        self._answer("amendment")

    def _end_with(self, beat: Beat) -> None:
        match beat:
            case "passed" | "failed":
                self.transcript.verdict("outcome", int(beat == "passed"))
            case "up" | "down":
                self.transcript.verdict("feedback", int(beat == "up"))
            case "late_up" | "late_down":
                self.transcript.late_rating(int(beat == "late_up"))
            case "confirmation" | "adoption":
                self._accept(beat)
            case "praise?" if self._happens(self.model.praised):
                self._say("praise")
            case "complaint?" if self._happens(self.model.resented):
                self._say("complaint")
            case "correction":
                self._be_corrected()
            case "retraction":
                self.transcript.user(self._line("retraction"), ["complaint"])
            case "thanks":
                self._say("thanks")

    def _accept(self, meaning: str) -> None:
        self._say(*(["praise"] if self._happens(self.model.praised) else []), meaning)
        if meaning == "adoption":
            self._hand_over()
        else:
            self._answer("farewell")

    def _work(self, steps: Iterable[str]) -> None:
        for name in steps:
            step = toolbox().steps[name]
            if step.setbacks and self._happens(self.world.habits.setbacks):
                setback = self.rng.choice(step.setbacks)
                self._attempt(step, setback)
                if setback.meaning == "red_test":
                    self._work(["edit"])
            self._attempt(step, self.rng.choice(step.calls))

    def _attempt(self, step: ScriptedStep, call: ScriptedCall) -> None:
        # Every command, a retry included, is a slip with the same chance. That chance is therefore
        # the model's errors per command, however many commands a session runs.
        while call.command and self._happens(self.model.slips):
            self._call(self.rng.choice(step.slips))
        self._call(call)

    def _call(self, call: ScriptedCall) -> None:
        fill = self.blanks.fill
        link = {"tool": call.tool, "call_id": f"call_{self.rng.getrandbits(48):012x}"}
        meanings = [call.meaning] if call.meaning else []
        self._reach_model()
        if call.command:
            self.transcript.model("tool_call", **link, command=fill(call.command))
            self.transcript.result(fill(call.output), meanings, **link, exit_code=call.exit_code)
        else:
            arguments = {name: fill(value) for name, value in (call.arguments or {}).items()}
            self.transcript.model("tool_call", **link, arguments=arguments)
            self.transcript.result(fill(call.output), meanings, **link, is_error=call.exit_code > 0)

    def _say(self, *meanings: str) -> None:
        self.transcript.user(" ".join(map(self._line, meanings)), meanings)

    def _answer(self, beat: str) -> None:
        self._reply(self._line(beat))

    def _reply(self, text: str) -> None:
        self._reach_model()
        self.transcript.model("assistant", text=text)

    def _reach_model(self) -> None:
        while self._happens(self.model.api_errors):
            self.transcript.api_error(self.rng.choice(toolbox().api_errors))

    def _line(self, beat: str) -> str:
        return self._pick(self.phrases.lines_for(beat, self.scenario))

    def _pick(self, phrases: Sequence[str]) -> str:
        return self.blanks.fill(self.rng.choice(phrases))

    def _happens(self, chance: float) -> bool:
        return self.rng.random() < chance
