"""How good summaries and answers are, beside baselines."""
