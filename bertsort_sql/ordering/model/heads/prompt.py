"""Puts a list into the form that the heads were trained on: "size: small; large; medium;"."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

# A long value is cut to its first and last tokens.
_FIRST_TOKENS, _LAST_TOKENS = 26, 10
_HINT_TOKENS = 32
_OPENING, _CLOSING, _UNKNOWN = 0, 2, 3  # in every RoBERTa
NO_VALUE = -1


class Question(NamedTuple):
    tokens: list[int]
    owners: list[int]  # for each token, the position of its value in the list, or NO_VALUE


class Prompt:
    def __init__(self, model_folder: Path) -> None:
        self._tokenize = _tokenizer(model_folder)
        # As they are spelt after a word.
        self._colon, self._semicolon = self._tokenize("a:")[-1], self._tokenize("a;")[-1]

    def ask(self, texts: Sequence[str], hint: str | None) -> Question:
        about = [*self._tokenize(hint.lower())[:_HINT_TOKENS], self._colon] if hint else []
        parts = [(NO_VALUE, [_OPENING, *about]), *enumerate(map(self._value, texts))]
        parts.append((NO_VALUE, [_CLOSING]))
        tokens = [token for _, part in parts for token in part]
        return Question(tokens, [owner for owner, part in parts for _ in part])

    def _value(self, text: str) -> list[int]:
        tokens = self._tokenize(text.replace(";", ","))
        if len(tokens) > _FIRST_TOKENS + _LAST_TOKENS:
            tokens = tokens[:_FIRST_TOKENS] + tokens[-_LAST_TOKENS:]
        return [*tokens, self._semicolon]


def _tokenizer(folder: Path) -> Callable[[str], list[int]]:
    """Reads users' text, in which "<mask>" is six ordinary characters."""
    if (path := folder / "sentencepiece.bpe.model").exists():
        # `tokenizers` would take four times the memory for XLM-RoBERTa's 250,000 pieces.
        from sentencepiece import SentencePieceProcessor

        pieces = SentencePieceProcessor(model_proto=path.read_bytes())
        return lambda text: [i + 1 if i else _UNKNOWN for i in pieces.encode(text)]
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.encode_special_tokens = True
    return lambda text: tokenizer.encode(" " + text, add_special_tokens=False).ids
