"""Headless Neovim, with the `init.lua` from the docs."""

import json
import subprocess

SESSION = """
local function until_(condition) assert(vim.wait(120000, condition, 20), "timed out") end
local function float_text()
  local function floats()
    local is_float = function(w) return vim.api.nvim_win_get_config(w).relative ~= "" end
    return vim.tbl_filter(is_float, vim.api.nvim_list_wins())
  end
  until_(function() return #floats() > 0 end)
  local window = floats()[1]
  local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
  vim.api.nvim_win_close(window, true)
  return table.concat(lines, "\\n")
end

local seen = {}
vim.cmd.edit("train.py")
until_(function() return #vim.diagnostic.get(0) == 1 end)

vim.api.nvim_buf_set_text(0, 6, 0, 6, 0, { "'é😀'; " })
until_(function() return vim.diagnostic.get(0)[1].col ~= 11 end)
local found = vim.diagnostic.get(0)[1]
seen.text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
seen.underlines = #vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { type = "highlight" })

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
vim.diagnostic.open_float()
seen.float = float_text()
vim.lsp.buf.hover()
seen.hover = float_text()

vim.lsp.buf.code_action({ apply = true, filter = function(a) return a.title:match("^Ignore") end })
until_(function() return #vim.diagnostic.get(0) == 0 end)
seen.line = vim.api.nvim_get_current_line()
io.write(vim.json.encode(seen))
"""


def test_neovim(project, snippet, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    (tmp_path / "init.lua").write_text(snippet("vim.lsp.config"))
    (tmp_path / "session.lua").write_text(SESSION, encoding="utf-8")
    command = ["nvim", "--headless", "-n", "-u", "../init.lua", "-l", "../session.lua"]
    output = subprocess.check_output(command, cwd=project, encoding="utf-8")
    print(output)
    seen = json.loads(output)
    assert seen["text"] == ["scaler.fit_transform(X)"]
    assert seen["underlines"]
    assert "[LK101]" in seen["float"]
    assert "train.py:8:" in seen["float"]
    assert "LK101 fit-before-split" in seen["hover"]
    assert seen["line"].endswith("(X)  # leaklint: ignore[LK101]")
