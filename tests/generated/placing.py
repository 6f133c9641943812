"""Writes a step at the point that a draft has reached, learning from any rows that are at hand."""

from .draft import Side, fill


def place(draft, step):
    """Write `step`, and tell whether it was shown other rows than the training side."""
    sides = draft.sides
    if not step.state or step.filters:
        sides = sides[:1] if step.filters else sides
        _learn_and_apply(draft, step, sides[0], sides)
        return bool(step.state) and len(draft.sides) == 1
    if len(sides) == 1 or not draft.chance(30):
        _learn_and_apply(draft, step, sides[0], sides)
        return len(sides) == 1
    needs_labels = step.labelled or "$y" in step.state + step.fit
    if needs_labels and not sides[1].scored:
        _learn_and_apply(draft, step, sides[0], sides)
        return False
    if draft.whole and draft.chance(50):
        _learn_and_apply(draft, step, draft.whole, sides)
    elif draft.is_frame and not sides[0].labels and draft.chance(30):
        both = Side(draft.name("both", "combined"))
        draft.write(f"{both.table} = pd.concat([{sides[0].table}, {sides[1].table}])")
        _learn_and_apply(draft, step, both, sides)
    elif needs_labels or step.adds is None:
        _learn_and_apply(draft, step, sides[0], sides)
        return False
    else:
        for side in sides:
            _learn_and_apply(draft, step, side, [side])
    return True


def _learn_and_apply(draft, step, source, sides):
    learned = {"d": source.table, "y": source.y}
    state, fit = fill(step.state, **learned), fill(step.fit, **learned)
    if fit:
        name = draft.name("tf", "prep", "step")
        if source is sides[0] and ".transform(" in step.apply and draft.chance(60):
            draft.write(f"{name} = {state}")
            fused = step.apply.replace(
                f".transform({step.fit.split(', $y')[0]}".replace("$d", "$t"),
                f".fit_transform({fit}",
            )
            _apply(draft, fused, name, sides[:1])
            sides = sides[1:]
        else:
            draft.write(
                *draft.pick(
                    [f"{name} = {state}.fit({fit})"], [f"{name} = {state}", f"{name}.fit({fit})"]
                )
            )
        state = name
    elif state and (len(sides) > 1 or draft.chance(40)):
        name = draft.name("value", "stat", "ref")
        draft.write(f"{name} = {state}")
        state = name
    _apply(draft, step.apply, state, sides)


def _apply(draft, template, state, sides):
    in_place = "$o" not in template and "$t = " not in template
    if len(sides) > 1 and in_place and draft.chance(30):
        body = fill(template, t="part", s=state).replace("\n", "\n    ")
        draft.write(f"for part in [{sides[0].table}, {sides[1].table}]:\n    {body}")
        return
    for side in sides:
        renamed = "$o" in template and (draft.loop is not None or draft.chance(40))
        result = draft.name(f"{side.table}_new", f"{side.table}_t") if renamed else side.table
        draft.write(template, t=side.table, s=state, o=result)
        side.table = result


def resample(draft, sampler):
    side = draft.sides[0]
    X, y = (
        (side.table, side.labels)
        if draft.chance(50)
        else (draft.name("X_res"), draft.name("y_res"))
    )
    draft.write(f"{X}, {y} = {sampler}.fit_resample({side.table}, {side.labels})")
    side.table, side.labels = X, y
