"""Fabric, which leaves the loop to the user."""

from __future__ import annotations

from leaklint.interp import convert
from leaklint.interp.library import Call
from leaklint.interp.rows import scores
from leaklint.interp.values import NONE, Items, LibraryObject, Value
from leaklint.libraries.disk import files
from leaklint.libraries.training import backpropagation
from leaklint.libraries.training.lightning.modules import networks_in


class Fabric(LibraryObject):
    def method(self, call: Call) -> Value:
        given = call.args[1:]
        match call.name:
            case "backward":
                return backpropagation.backpropagates(call, call.get(1, "tensor"))
            case "launch" if given:
                return call.flow.call(given[0], call.but(args=[self, *given[1:]]))
            case "save":
                state = call.get(2, "state") or NONE
                kept = Items(n.copied(call) for n in networks_in(state))
                call.flow.record.checkpoint = kept
                scores.report(call.flow, call.site, state)
                return files.save(call, kept, call.get(1, "path"))
            case "load" | "load_raw":
                for network in networks_in(call.get(2, "state", "obj") or NONE):
                    network.restore(call, call.get(1, "path"))
                return convert.unknown()
        if given and call.name.startswith(("setup", "to_device", "all_", "broadcast")):
            return Items(given) if given[1:] and call.name.startswith("setup") else given[0]
        return super().method(call)
