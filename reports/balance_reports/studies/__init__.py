"""What each study's report says, from its evidence."""
