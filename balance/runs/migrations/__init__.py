"""Opens what earlier versions stored, by steps from each format's JSON to that of the next."""
