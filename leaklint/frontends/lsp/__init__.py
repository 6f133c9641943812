"""The language server: `leaklint --lsp`."""

from leaklint.frontends.lsp.server import serve

__all__ = ["serve"]
