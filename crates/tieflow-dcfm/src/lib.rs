//! The Dynamic Contextual Friendship Model.
