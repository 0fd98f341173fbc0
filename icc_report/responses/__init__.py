"""Response tables: reading and scoring them, holding curves against them, and calibrating from them."""
