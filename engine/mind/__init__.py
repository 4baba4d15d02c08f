"""How a resident thinks: the LangGraph cycle, its prompts, recall and instinct."""
