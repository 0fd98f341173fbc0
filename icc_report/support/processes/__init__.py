"""Running slow work in other processes."""
