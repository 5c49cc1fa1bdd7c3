"""The functions that `import kindof` offers. Each module imports only what its functions need."""
