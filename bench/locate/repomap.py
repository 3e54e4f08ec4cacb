"""Answers each line of JSON on standard input with Aider's repository map, as aider.go describes."""

import json
import os
import sys
from types import SimpleNamespace

answers, sys.stdout = sys.stdout, sys.stderr

import litellm
from aider.coders import Coder
from aider.io import InputOutput
from aider.repomap import RepoMap


def count_tokens(text):
    """Counts with cl100k_base, which litellm carries."""
    return len(litellm.encode(model="gpt-4", text=text))


def answer(question):
    root, files, message = question["Root"], question["Files"], question["Message"]
    # Aider's own methods read the message. They need only this much of a chat.
    chat = SimpleNamespace(
        get_all_relative_files=lambda: files,
        get_addable_relative_files=lambda: files,
        get_inchat_relative_files=list,
        abs_read_only_fnames=[],
    )
    names = Coder.get_ident_mentions(chat, message)
    mentioned = Coder.get_file_mentions(chat, message) | Coder.get_ident_filename_matches(chat, names)

    # These are the settings of Aider's command line, for a model with a large context.
    mapper = RepoMap(
        map_tokens=4096,
        map_mul_no_files=2,
        max_context_window=128_000,
        root=root,
        main_model=SimpleNamespace(token_count=count_tokens),
        io=InputOutput(pretty=False, fancy_input=False),
    )
    paths = [os.path.join(root, file) for file in files]
    text = mapper.get_repo_map([], paths, mentioned, names) or ""
    # The map itself is in alphabetical order, so the order comes from the ranking behind it.
    ranked = dict.fromkeys(tag[0] for tag in mapper.get_ranked_tags([], paths, mentioned, names))
    headings = {line.removesuffix(":") for line in text.splitlines()}
    return {
        "Map": text.replace("\n│", "\n"),
        "Ranked": [file for file in ranked if file in headings],
        "MapTokens": count_tokens(text),
        "PromptTokens": count_tokens(question["Prompt"]),
    }


for line in sys.stdin:
    print(json.dumps(answer(json.loads(line))), file=answers, flush=True)
