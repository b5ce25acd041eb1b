"""The sections that Dinosaur Island adds to the report of `simulate`."""
