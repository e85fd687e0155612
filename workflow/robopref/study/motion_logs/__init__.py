"""What tables and ROS bags say about a motion, and which of it is the robot's."""
