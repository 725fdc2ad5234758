"""conf/models.yaml: one name for each model, what is known of it, and what its tokens cost."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import Field, model_validator

from nirboard import identity
from nirboard.config import ConfigFiles, Section
from nirboard.events import Event
from nirboard.prices import DATE, Prices, find_listed, spelling_key

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

_Affix = Annotated[str, Field(min_length=1)]
_Providers = tuple[tuple[str, str | None], ...]  # by the start of a name, the longest first

# What a cloud puts before a model's name: an ARN's head, a Vertex AI project, or an AWS region.
_PLACE = re.compile(
    r"arn:aws[a-z-]{0,16}:[a-z-]{1,32}:[a-z\d-]{0,32}:\w{0,12}:(?:[^/]{1,128}/){1,4}"
    r"|(?<![^/])projects/[^/]{1,64}/locations/[^/]{1,64}/(?:publishers/[^/]{1,64}/models/)?"
    r"|(?<=/)[a-z]{2}(?:-gov)?-[a-z]{4,9}-\d/"
)


def without_account(name: str) -> str:
    """Return a model's name without the cloud account and the region that served it."""
    return _PLACE.sub("", name) if "/" in name else name


class Model(Section, frozen=True):
    aliases: tuple[str, ...] = ()
    vendor: str | None = None
    open_weights: bool | None = None
    predecessor: str | None = None
    prices: Prices | None = None


_UNKNOWN = Model()
_LIST_PRICES = Prices()


class Models(Section, frozen=True):
    prefixes: tuple[_Affix, ...]
    suffixes: tuple[_Affix, ...]
    placeholders: tuple[str, ...]
    aliases: dict[str, str]
    providers: dict[_Affix, str | None] = Field(default_factory=dict)
    models: dict[str, Model]

    @classmethod
    def load(cls, files: ConfigFiles | None = None) -> Self:
        return (files or ConfigFiles()).load(cls, "models.yaml")

    @model_validator(mode="after")
    def _each_spelling_names_one_model(self) -> Self:
        owners: dict[str, str] = {}
        for name, model in self.models.items():
            for spelling in (name, *model.aliases):
                if (owner := owners.setdefault(_key(spelling), name)) != name:
                    raise ValueError(f"{spelling} names both {owner} and {name}; keep one")
        sources = set(map(_key, self.aliases))
        for alias, target in self.aliases.items():
            if _key(target) in sources - {_key(alias)}:
                raise ValueError(f"aliases: {alias} leads to the alias {target}; name the model")
        return self

    def canonical(self, logged: str | None) -> str | None:
        """None for a placeholder. A name that is not listed loses only its gateway's prefixes."""
        if logged is None:
            return None
        name = without_account(self._look_up(logged, self._aliases) or logged)
        *_, bare = self._without_prefixes(name.strip())
        name = self._look_up(name, self._names) or self._name_in_table(bare) or bare
        return None if not name or _key(name) in map(_key, self.placeholders) else name

    def describe(self, name: str | None) -> Model:
        """What is known of a canonical name, which may be nothing."""
        return self.models.get(name or "") or _UNKNOWN

    def cost(self, name: str | None, call: Event) -> float | None:
        """Return what a call to the model with this canonical name cost, if that is known."""
        return (self.describe(name).prices or _LIST_PRICES).cost(call, self._listed(name or ""))

    def digest(self) -> str:
        """Return a short fingerprint of the values and of the price table's release."""
        return identity.digest(super().digest(), version("genai-prices"))[:16]

    def _listed(self, name: str) -> "ModelInfo | None":
        """Return the price table's entry, from the provider with the longest matching start."""
        return _entry_of(name, self._providers)

    @cached_property
    def _providers(self) -> _Providers:
        return tuple(sorted(self.providers.items(), key=lambda provider: -len(provider[0])))

    def _name_in_table(self, bare: str) -> str | None:
        """Return the name of a model, or of its dated version, that only the price table knows.

        A date is dropped unless `models` tells that model's versions apart by theirs.
        """
        for name in self._without_suffixes(bare):
            undated = DATE.sub("", name)
            if (entry := self._listed(name)) is None:
                continue
            if self._listed(undated) is not entry or _key(undated) in self._dated:
                return name
            spelt = entry.id if _key(entry.id) == _key(undated) else undated
            return self._names.get(_key(undated), spelt)
        return None

    def _look_up(self, name: str, known: dict[str, str]) -> str | None:
        """The longest match wins, so a team can list `azure/fast` apart from `fast`."""
        forms = self._without_prefixes(without_account(name.strip()))
        keys = (_key(stem) for form in forms for stem in self._without_suffixes(form))
        return next((known[key] for key in keys if key in known), None)

    def _without_prefixes(self, name: str) -> Iterator[str]:
        yield name
        while prefix := next((p for p in self.prefixes if name.lower().startswith(p.lower())), ""):
            yield (name := name[len(prefix) :])

    def _without_suffixes(self, name: str) -> Iterator[str]:
        yield name
        while suffix := next((s for s in self.suffixes if name.lower().endswith(s.lower())), ""):
            yield (name := name[: -len(suffix)])

    @cached_property
    def _aliases(self) -> dict[str, str]:
        return {_key(alias): target for alias, target in self.aliases.items()}

    @cached_property
    def _names(self) -> dict[str, str]:
        return {
            _key(spelling): name
            for name, model in self.models.items()
            for spelling in (name, *model.aliases)
        }

    @cached_property
    def _dated(self) -> set[str]:
        return {DATE.sub("", key) for key in self._names if DATE.search(key)}


@lru_cache(1024)
def _entry_of(name: str, providers: _Providers) -> "ModelInfo | None":
    sellers = (seller for start, seller in providers if name.lower().startswith(start.lower()))
    return find_listed(provider, name) if (provider := next(sellers, None)) else None


def _key(name: str) -> str:
    return spelling_key(without_account(name))
