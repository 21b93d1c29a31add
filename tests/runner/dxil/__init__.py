"""Interprets DXIL, from the text that LLVM's own disassembler makes of it."""
