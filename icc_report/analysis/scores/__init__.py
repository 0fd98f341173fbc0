"""People's totals, θ, reported scores and levels."""
