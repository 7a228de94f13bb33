/** Stands for a group's id, where the services are the controller's own. */
export const controller = "controller";
