import { client, trpc } from './api';

export const useTRPC = () => trpc;
export const useTRPCClient = () => client;
