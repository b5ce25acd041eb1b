"""The study `plans`, and its question for a checkup."""
