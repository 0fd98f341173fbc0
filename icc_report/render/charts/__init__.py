"""Pictures of curves: matplotlib for scales and exported figures, SVG paths for the cards."""
