"""From a survey to an ordinary profile, and back."""

from typing import Any

from msgspec.structs import asdict

from glyphs.discover.profiles import appearance_of, boxes_of
from glyphs.image.geometry import MAX_SIDE, Box
from glyphs.profile.archive import MAIN
from glyphs.profile.fields import MAX_PARTS, USUAL_KINDS, FieldSpec
from glyphs.profile.layout import FixedAnchor, FloatingLayout
from glyphs.profile.spec import FORMAT, UNKNOWN, Profile, ProfileSpec, make_profile
from glyphs.profile.writing import to_toml
from glyphs.values.field import CURRENCY, SEATS
from pipeline.client import rules_and_display
from pipeline.inference.survey import Survey

_RULES = {"cash": True, "max_rake": 0.1, "raises_alone": False}


def profile_of(found: Survey, name: str, size: tuple[int, int]) -> Profile:
    """Its rules allow all that a card room may do, since a few hands cannot show what it won't."""
    groups: list[dict[Any, FieldSpec]] = [{} for _ in range(found.seats + 1)]
    for field, boxes in sorted({CURRENCY: found.boxes[SEATS[1].stack], **found.boxes}.items()):
        first, *also = (_allowed(box) for box in boxes[:MAX_PARTS])
        groups[field.seat][field.part] = FieldSpec(first, USUAL_KINDS[field.role], also=tuple(also))
    seats = {f"seat{number}": group for number, group in enumerate(groups[1:], 1)}
    line, faded_back, faded_face, least_button, least_back = found.appearance
    layout = FloatingLayout(
        size=size,
        line=max(1, round(line)),
        centre=FixedAnchor((0, 0), ["centre"]),
        seats=[FixedAnchor((0, 0), [group]) for group in seats],
        faded_back=faded_back,
        faded_face=faded_face,
        least_button=least_button,
        least_back=least_back,
        inferred=True,
    )
    spec = ProfileSpec(
        format=FORMAT,
        site=UNKNOWN.spec.site,
        layout=layout,
        table_fields={"centre": groups[0]},
        seat_fields=seats,
        words=found.words,
        own_seat=found.own_seat,
        rules={**_RULES, "decimals": found.decimals},
        display=asdict(found.display),
    )
    return make_profile(name, {MAIN: to_toml(spec).encode()}, name)


def survey_of(profile: Profile) -> Survey:
    (rules, display), spec = rules_and_display(profile), profile.spec
    seen = boxes_of(profile), appearance_of(profile), spec.words
    return Survey(*seen, rules.decimals, display, spec.own_seat)


def _allowed(box: Box) -> Box:
    return Box(box.x, box.y, *(min(max(side, 4), MAX_SIDE) for side in box[2:]))
