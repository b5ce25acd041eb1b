"""How the network sees Dinosaur Island. Nothing here says what anything is worth, or knows a card by name."""
