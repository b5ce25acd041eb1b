"""The basics that every layer uses: options, the user's files, threads and progress output."""
