"""The graph method of Magu and Luo (2018): words that are out of place, and that keep each other company."""
