"""The town itself: state, rules, minds, models and storage. It knows tiles, never pixels."""
