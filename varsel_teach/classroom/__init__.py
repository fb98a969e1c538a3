"""From lesson sources to what students and teachers handle."""
