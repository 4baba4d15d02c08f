"""Questions put to a history: measures, explanations and receipts."""
