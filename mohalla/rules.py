"""All that a plugin needs, for a ruleset, tool, speech act, effect, event, kind of turn, floor policy or measure.

`@tool` adds a tool to the neighbourhood's menus, and `@speech` a speech act to the shared talk.
docs/rulesets.md is the guide.
"""

from engine.errors import TownError
from engine.lab.outcomes import Run, measure
from engine.mind.kinds import Decision, Question, TurnKind, turn_kind
from engine.mind.prompting.context import Context
from engine.mind.prompting.templates import render
from engine.mind.replies.answers import Answer, Form, Invalid
from engine.mind.replies.forms import ChoiceForm, TextForm
from engine.rules.action import Action, enact, perform
from engine.rules.census import take_census
from engine.rules.effect import Effect, Warrant
from engine.rules.formulas import term
from engine.rules.outcome import APPLIED, Outcome
from engine.rules.ruleset import Ruleset, StoryEnded, register
from engine.rules.scope import Person, Scope, Spot
from engine.rules.society.encounters import reply_waves
from engine.rules.society.facts import arise
from engine.rules.society.ledger import payment
from engine.rules.society.speech import Speech, speak, speech
from engine.rules.society.ties import offend, shift
from engine.rules.society.trade import Counter, Traded, deadlock, settle, turn_down
from engine.rules.tool import Decided, Option, Thwarted, Tool, Toolbox, decide
from engine.rules.view import Summons, Turn, View
from engine.rulesets.neighbourhood.errand import Errand, tool
from engine.rulesets.neighbourhood.ruleset import Neighbourhood
from engine.rulesets.village.haggle import Bid
from engine.rulesets.village.moves import Walked
from engine.state.basics.fields import Section
from engine.state.board import Board, Gauge, Standing
from engine.state.events import Act, Between, Event, Logged
from engine.state.tick import Tick
from engine.state.world import Channel, Matter, RulesState, Task, WorldState
from engine.talk.floor import FloorPolicy, floor_policy
from engine.talk.messages import Said, open_conversation
from engine.talk.tasks import queue

__all__ = [
    "APPLIED",
    "Act",
    "Action",
    "Answer",
    "Between",
    "Bid",
    "Board",
    "Channel",
    "ChoiceForm",
    "Context",
    "Counter",
    "Decided",
    "Decision",
    "Effect",
    "Errand",
    "Event",
    "FloorPolicy",
    "Form",
    "Gauge",
    "Invalid",
    "Logged",
    "Matter",
    "Neighbourhood",
    "Option",
    "Outcome",
    "Person",
    "Question",
    "RulesState",
    "Ruleset",
    "Run",
    "Said",
    "Scope",
    "Section",
    "Speech",
    "Spot",
    "Standing",
    "StoryEnded",
    "Summons",
    "Task",
    "TextForm",
    "Thwarted",
    "Tick",
    "Tool",
    "Toolbox",
    "TownError",
    "Traded",
    "Turn",
    "TurnKind",
    "View",
    "Walked",
    "Warrant",
    "WorldState",
    "arise",
    "deadlock",
    "decide",
    "enact",
    "floor_policy",
    "measure",
    "offend",
    "open_conversation",
    "payment",
    "perform",
    "queue",
    "register",
    "render",
    "reply_waves",
    "settle",
    "shift",
    "speak",
    "speech",
    "take_census",
    "term",
    "tool",
    "turn_down",
    "turn_kind",
]
