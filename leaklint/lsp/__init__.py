"""The language server: `leaklint --lsp`."""

from leaklint.lsp.server import serve

__all__ = ["serve"]
