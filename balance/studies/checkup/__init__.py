"""The study `checkup`, and the questions that no other study asks for it."""
